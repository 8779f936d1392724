"""A short scene to try castlink on, made from two public-domain portraits. See CREDITS.txt."""

from castlink.demo.scene import make_scene

__all__ = ["make_scene"]
