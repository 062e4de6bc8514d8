// The spellings of MLIR 16 to 20, built without OpenMP.

func.func private @omp_get_max_threads_() -> i32
func.func private @omp_set_num_threads_(!llvm.ptr)

omp.reduction.declare @add : f32
init {
^bb0(%model: f32):
  %zero = arith.constant 0.0 : f32
  omp.yield(%zero : f32)
}
combiner {
^bb0(%a: f32, %b: f32):
  %sum = arith.addf %a, %b : f32
  omp.yield(%sum : f32)
}
atomic {
^bb0(%a: !llvm.ptr<f32>, %b: !llvm.ptr<f32>):
  %x = llvm.load %b : !llvm.ptr<f32>
  %old = llvm.atomicrmw fadd %a, %x monotonic : !llvm.ptr<f32>, f32
  omp.yield
}

omp.private {type = firstprivate} @copied : !llvm.ptr alloc {
^bb0(%model: !llvm.ptr):
  %one = arith.constant 1 : i64
  %copy = llvm.alloca %one x f32 : (i64) -> !llvm.ptr
  omp.yield(%copy : !llvm.ptr)
} copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  %x = llvm.load %from : !llvm.ptr -> f32
  llvm.store %x, %to : f32, !llvm.ptr
  omp.yield(%to : !llvm.ptr)
}

func.func private @show(%p: !llvm.ptr) {
  %x = llvm.load %p : !llvm.ptr -> f32
  vector.print %x : f32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1 : i32
  %yes = arith.constant true
  %half = arith.constant 0.5 : f32
  %sum = llvm.alloca %one x f32 : (i32) -> !llvm.ptr
  llvm.store %half, %sum : f32, !llvm.ptr

  // 16 and 17: the loop has its own bounds, and omp.reduction names the original.
  %typed = llvm.bitcast %sum : !llvm.ptr to !llvm.ptr<f32>
  omp.parallel if(%yes : i1) {
    omp.wsloop reduction(@add -> %typed : !llvm.ptr<f32>) for (%i, %j) : index = (%c0, %c0) to (%c3, %c3) inclusive step (%c1, %c1) {
      memref.alloca_scope {
        omp.reduction %half, %typed : !llvm.ptr<f32>
      }
      omp.reduction %half, %typed : f32, !llvm.ptr<f32>
      omp.yield
    }
    omp.sections reduction(@add -> %sum : !llvm.ptr) {
      omp.section {
        omp.reduction %half, %sum : f32, !llvm.ptr
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  call @show(%sum) : (!llvm.ptr) -> ()

  omp.simdloop simdlen(2) for (%i) : index = (%c0) to (%c3) step (%c1) {
    omp.ordered_region simd {
      vector.print %i : index
      omp.terminator
    }
    omp.yield
  }
  omp.taskloop grain_size(%one : i32) for (%i) : index = (%c0) to (%c1) step (%c1) {
    omp.cancellationpoint cancellation_construct_type(taskgroup)
    vector.print %i : index
    omp.terminator
  }

  // 18 and 19: each variable has its own type, and a wrapper has a terminator.
  omp.parallel num_threads(%one : i32) reduction(@add %sum -> %thread : !llvm.ptr) private(@copied %sum -> %own : !llvm.ptr) {
    omp.wsloop reduction(@add %thread -> %a : !llvm.ptr, @add %own -> %b : !llvm.ptr) {
      omp.loop_nest (%i) : index = (%c0) to (%c1) step (%c1) {
        llvm.store %half, %a : f32, !llvm.ptr
        omp.atomic.read %b = %a : !llvm.ptr, f32
        omp.yield
      }
      omp.terminator
    }
    func.call @show(%own) : (!llvm.ptr) -> ()
    omp.terminator
  }
  call @show(%sum) : (!llvm.ptr) -> ()

  // Fortran's names for the library.
  %wanted = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %one, %wanted : i32, !llvm.ptr
  call @omp_set_num_threads_(%wanted) : (!llvm.ptr) -> ()
  %threads = call @omp_get_max_threads_() : () -> i32
  vector.print %threads : i32
  return
}
