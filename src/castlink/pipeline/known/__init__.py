"""People known from elsewhere: learning them from a result or portraits, pooling them, and finding them again."""
