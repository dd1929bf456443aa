"""From a picture of one blank sheet to a draft of its pad."""
