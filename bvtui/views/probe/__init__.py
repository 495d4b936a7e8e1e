"""View 2: the predictions at x₀, bias² and variance along the range, and the algebra."""
