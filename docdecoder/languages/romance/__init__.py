"""French and Spanish, which agree in the same ways and differ in their words and spelling."""
