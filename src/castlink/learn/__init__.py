"""Mathematics with no notion of film."""
