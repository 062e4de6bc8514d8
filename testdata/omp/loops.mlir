// Loops that threads, teams and tasks share. What is printed does not depend on how many threads there are.
// cc: -fopenmp

omp.declare_reduction @add : i32 init {
^bb0(%model: i32):
  %zero = arith.constant 0 : i32
  omp.yield(%zero : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %sum = arith.addi %a, %b : i32
  omp.yield(%sum : i32)
}

// By reference, on the heap, with a combiner of several blocks.
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
omp.declare_reduction @greatest : !llvm.ptr init {
^bb0(%model: !llvm.ptr):
  %four = arith.constant 4 : i64
  %least = arith.constant -1000 : i32
  %copy = llvm.call @malloc(%four) : (i64) -> !llvm.ptr
  llvm.store %least, %copy : i32, !llvm.ptr
  omp.yield(%copy : !llvm.ptr)
} combiner {
^bb0(%a: !llvm.ptr, %b: !llvm.ptr):
  %x = llvm.load %a : !llvm.ptr -> i32
  %y = llvm.load %b : !llvm.ptr -> i32
  %is_less = llvm.icmp "slt" %x, %y : i32
  llvm.cond_br %is_less, ^replace, ^done
^replace:
  llvm.store %y, %a : i32, !llvm.ptr
  llvm.br ^done
^done:
  omp.yield(%a : !llvm.ptr)
} cleanup {
^bb0(%copy: !llvm.ptr):
  llvm.call @free(%copy) : (!llvm.ptr) -> ()
  omp.yield
}

func.func private @add_to(%p: !llvm.ptr, %x: i32) {
  %old = llvm.load %p : !llvm.ptr -> i32
  %new = arith.addi %old, %x : i32
  llvm.store %new, %p : i32, !llvm.ptr
  return
}

// Prints a variable, and clears it.
func.func private @show(%p: !llvm.ptr) {
  %zero = arith.constant 0 : i32
  %x = llvm.load %p : !llvm.ptr -> i32
  vector.print %x : i32
  llvm.store %zero, %p : i32, !llvm.ptr
  return
}

func.func private @orphan(%sum: !llvm.ptr, %first: i8, %last: i8, %step: i8) {
  omp.wsloop schedule(guided) reduction(@add %sum -> %mine : !llvm.ptr) {
    omp.loop_nest (%i) : i8 = (%first) to (%last) inclusive step (%step) {
      %x = arith.extsi %i : i8 to i32
      func.call @add_to(%mine, %x) : (!llvm.ptr, i32) -> ()
      omp.yield
    }
  }
  return
}

func.func @main() {
  %one = arith.constant 1 : i64
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c5 = arith.constant 5 : i32
  %c100 = arith.constant 100 : i32
  %down = arith.constant -7 : i32
  %sum = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  %other = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  llvm.store %c0, %sum : i32, !llvm.ptr
  llvm.store %c0, %other : i32, !llvm.ptr

  // The whole range of a type, up and down, and an empty range.
  %min = arith.constant -128 : i8
  %max = arith.constant 127 : i8
  %up8 = arith.constant 1 : i8
  omp.parallel num_threads(%c3 : i32) {
    func.call @orphan(%sum, %min, %max, %up8) : (!llvm.ptr, i8, i8, i8) -> ()
    func.call @orphan(%sum, %max, %min, %min) : (!llvm.ptr, i8, i8, i8) -> ()
    func.call @orphan(%sum, %max, %min, %up8) : (!llvm.ptr, i8, i8, i8) -> ()
    omp.terminator
  }
  call @show(%sum) : (!llvm.ptr) -> ()

  // Two of three loops collapsed, and vectorised.
  omp.parallel num_threads(%c3 : i32) proc_bind(close) {
    omp.wsloop reduction(@add %sum -> %thread, byref @greatest %other -> %most : !llvm.ptr, !llvm.ptr) {
      omp.simd reduction(@add %thread -> %lane : !llvm.ptr) {
        omp.loop_nest (%i, %j, %k) : i32 = (%c1, %c100, %c0) to (%c3, %c0, %c5) step (%c1, %down, %c2) collapse(2) {
          %ij = arith.muli %i, %j : i32
          %x = arith.addi %ij, %k : i32
          func.call @add_to(%lane, %x) : (!llvm.ptr, i32) -> ()
          %old = llvm.load %most : !llvm.ptr -> i32
          %new = arith.maxsi %old, %x : i32
          llvm.store %new, %most : i32, !llvm.ptr
          omp.yield
        }
      } {omp.composite}
    } {omp.composite}
    omp.terminator
  }
  call @show(%sum) : (!llvm.ptr) -> ()
  call @show(%other) : (!llvm.ptr) -> ()

  // A linear variable, and tiles in order.
  llvm.store %c5, %other : i32, !llvm.ptr
  omp.parallel num_threads(%c3 : i32) {
    omp.wsloop linear(%other = %c3 : !llvm.ptr) schedule(dynamic = %c2 : i32, monotonic) reduction(@add %sum -> %mine : !llvm.ptr) {
      omp.loop_nest (%i) : i32 = (%c0) to (%c100) step (%c1) {
        %x = llvm.load %other : !llvm.ptr -> i32
        func.call @add_to(%mine, %x) : (!llvm.ptr, i32) -> ()
        func.call @add_to(%other, %c3) : (!llvm.ptr, i32) -> ()
        omp.yield
      }
    } {linear_var_types = [i32]}
    omp.terminator
  }
  call @show(%sum) : (!llvm.ptr) -> ()
  call @show(%other) : (!llvm.ptr) -> ()

  omp.simd {
    omp.loop_nest (%i, %j) : i32 = (%c0, %c0) to (%c2, %c3) step (%c1, %c1) tiles(2, 2) {
      %row = arith.muli %i, %c100 : i32
      %x = arith.addi %row, %j : i32
      vector.print %x : i32
      omp.yield
    }
  }

  %outer = omp.new_cli
  %inner = omp.new_cli
  omp.canonical_loop(%outer) %i : i32 in range(%c2) {
    omp.canonical_loop(%inner) %j : i32 in range(%c3) {
      %row = arith.muli %i, %c100 : i32
      %x = arith.addi %row, %j : i32
      vector.print %x : i32
      omp.terminator
    }
    omp.terminator
  }
  omp.tile <- (%outer, %inner) sizes(%c2, %c2 : i32, i32)

  // Iterations that wait for earlier ones, and prefix sums.
  omp.parallel num_threads(%c3 : i32) {
    omp.wsloop ordered(1) schedule(dynamic) {
      omp.loop_nest (%i) : i32 = (%c1) to (%c5) step (%c1) {
        %own = arith.extsi %i : i32 to i64
        %previous = arith.subi %own, %one : i64
        omp.ordered depend_type(dependsink) depend_vec(%previous : i64) {doacross_num_loops = 1 : i64}
        vector.print %i : i32
        omp.ordered depend_type(dependsource) depend_vec(%own : i64) {doacross_num_loops = 1 : i64}
        omp.yield
      }
    }
    omp.wsloop reduction(mod: inscan, @add %sum -> %mine : !llvm.ptr) {
      omp.loop_nest (%i) : i32 = (%c1) to (%c5) step (%c1) {
        llvm.store %i, %mine : i32, !llvm.ptr
        omp.scan inclusive(%mine : !llvm.ptr)
        func.call @show(%mine) : (!llvm.ptr) -> ()
        omp.yield
      }
    }
    omp.wsloop reduction(mod: inscan, @add %sum -> %mine : !llvm.ptr) {
      omp.loop_nest (%i) : i32 = (%c1) to (%c3) step (%c1) {
        func.call @show(%mine) : (!llvm.ptr) -> ()
        omp.scan exclusive(%mine : !llvm.ptr)
        func.call @add_to(%mine, %i) : (!llvm.ptr, i32) -> ()
        omp.yield
      }
    }
    omp.terminator
  }
  call @show(%sum) : (!llvm.ptr) -> ()

  // Teams, their threads, and omp.loop.
  omp.teams num_teams(to %c2 : i32) reduction(@add %sum -> %team : !llvm.ptr) {
    omp.parallel {
      omp.distribute dist_schedule_static dist_schedule_chunk_size(%c3 : i32) {
        omp.wsloop reduction(@add %team -> %mine : !llvm.ptr) {
          omp.loop_nest (%i) : i32 = (%c0) to (%c100) step (%c1) {
            func.call @add_to(%mine, %i) : (!llvm.ptr, i32) -> ()
            omp.yield
          }
        } {omp.composite}
      } {omp.composite}
      omp.terminator
    } {omp.composite}
    omp.loop {
      omp.loop_nest (%i) : i32 = (%c0) to (%c5) step (%c1) {
        func.call @add_to(%team, %i) : (!llvm.ptr, i32) -> ()
        omp.yield
      }
    }
    omp.terminator
  }
  call @show(%sum) : (!llvm.ptr) -> ()

  // Each way to divide a loop among tasks.
  omp.parallel num_threads(%c3 : i32) {
    omp.single {
      omp.taskloop grainsize(strict, %c3 : i32) reduction(@add %sum -> %mine : !llvm.ptr) {
        omp.loop_nest (%i) : i32 = (%c0) to (%c100) step (%c1) {
          func.call @add_to(%mine, %i) : (!llvm.ptr, i32) -> ()
          omp.yield
        }
      }
      omp.taskloop num_tasks(%c100 : i32) reduction(@add %sum -> %mine : !llvm.ptr) {
        omp.loop_nest (%i, %j) : i32 = (%c0, %c0) to (%c5, %c3) step (%c1, %c1) collapse(2) {
          func.call @add_to(%mine, %j) : (!llvm.ptr, i32) -> ()
          omp.yield
        }
      }
      omp.taskloop grainsize(%c100 : i32) reduction(@add %sum -> %mine : !llvm.ptr) {
        omp.loop_nest (%i) : i32 = (%c0) to (%c5) step (%c1) {
          func.call @add_to(%mine, %i) : (!llvm.ptr, i32) -> ()
          omp.yield
        }
      }
      omp.terminator
    }
    omp.terminator
  }
  call @show(%sum) : (!llvm.ptr) -> ()
  return
}
