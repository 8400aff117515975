"""The audit: signs propose suspects, and a quick probe shows whether the score survives without them."""
