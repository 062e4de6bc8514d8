"""The part of `mlir.extras` that scripts commonly use."""
