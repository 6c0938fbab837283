"""What the commands and pages quantify, clusters and agreement make of a user's own table."""
