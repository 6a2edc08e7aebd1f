"""A reader for each input format. Each takes a `Source`, and yields `Text`s."""
