"""From a program to the keys and ground relations that the search works on."""
