"""What kind of thing a cue is, its scales, and talker normalisation."""
