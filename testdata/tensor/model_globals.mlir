// A loaded tensor keeps its value, and the ops of a subgraph run in the order of their tokens.
ml_program.global private mutable @state(dense<[1, 2]> : tensor<2xi32>) : tensor<2xi32>
ml_program.global private mutable @steps(5 : i64) : i64
ml_program.global private @bias(dense<[10, 20]> : tensor<2xi32>) : tensor<?xi32>
ml_program.global public @scale(dense<3> : tensor<2xi32>) : tensor<2xi32>

ml_program.func private @advance() -> tensor<2xi32> {
  %old = ml_program.global_load @state : tensor<2xi32>
  %scale = ml_program.global_load_const @scale : tensor<2xi32>
  %new = arith.muli %old, %scale : tensor<2xi32>
  ml_program.global_store @state = %new : tensor<2xi32>
  ml_program.return %old : tensor<2xi32>
}

ml_program.subgraph private @count(%start: !ml_program.token) -> i64 {
  %after, %done = ml_program.global_load_graph @steps ordering(%stored -> !ml_program.token) : i64
  %stored = ml_program.global_store_graph @steps = %next ordering(%loaded -> !ml_program.token) : i64
  %next = arith.addi %before, %before : i64
  %before, %loaded = ml_program.global_load_graph @steps ordering(%start -> !ml_program.token) : i64
  ml_program.output %after : i64
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %first = call @advance() : () -> tensor<2xi32>
  %second = call @advance() : () -> tensor<2xi32>
  %now = ml_program.global_load @state : tensor<2xi32>
  %bias = ml_program.global_load_const @bias : tensor<?xi32>
  %a = tensor.extract %first[%c1] : tensor<2xi32>
  %b = tensor.extract %second[%c1] : tensor<2xi32>
  %c = tensor.extract %now[%c1] : tensor<2xi32>
  %d = tensor.extract %bias[%c1] : tensor<?xi32>
  %all = vector.from_elements %a, %b, %c, %d : vector<4xi32>
  vector.print %all : vector<4xi32>
  %start = ml_program.token
  %steps = call @count(%start) : (!ml_program.token) -> i64
  vector.print %steps : i64
  return
}
