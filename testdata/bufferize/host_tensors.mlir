// A public function leaves its arguments alone, and each result is a buffer of the host's.
// cc: -fsanitize=address
func.func @scale(%x: tensor<?xf32>, %out: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %product = linalg.mul ins(%x, %x : tensor<?xf32>, tensor<?xf32>) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  return %product, %x : tensor<?xf32>, tensor<?xf32>
}
