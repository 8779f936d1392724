from .partial.convex import minimise_loss as minimise_loss
