"""The steps from a document to its result, and the one service that runs them."""
