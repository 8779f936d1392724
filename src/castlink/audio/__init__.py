"""From sound to speech, voices and words."""
