// What the `indexing` and `computes` fields of a named linalg op's row say, as the generator writes it.
//
//   indexing n w f kw c: n w+kw c, kw c f -> n w f
//   computes add(out, mul(cast(in0), cast(in1)))
//
// `indexing` names the loops, outermost first, and then gives the subscripts of each input and of the output. A
// scalar has none. The k-th sum in an operand is scaled by the k-th of the op's `strides` and `dilations`. Without
// `indexing`, the op works element by element at any rank.
//
// `computes` gives the new element of the output. Its names are the cases of the enum `elementwise_kind`, and the
// steps below in lower case.
#ifndef IRC_IR_FORMULA_H
#define IRC_IR_FORMULA_H

#include "compiler/ir/op_def.h"

typedef struct {
  uint8_t loop;
  bool has_window;
  uint8_t window;  // The loop that is added.
} IrcSubscript;

typedef struct {
  uint8_t rank;
  const IrcSubscript *subscripts;
} IrcSubscripts;

// The steps of a stack machine.
typedef enum {
  IRC_STEP_IN,             // in0, in1...: the element of input `number`.
  IRC_STEP_INPUTS,         // Those of all the inputs.
  IRC_STEP_OUT,            // The output's element so far.
  IRC_STEP_INDEX,          // index0, index1...: the position in loop `number`.
  IRC_STEP_I32,            // `number`, which was written without a point.
  IRC_STEP_F64,            // `number`
  IRC_STEP_CAST,           // To the output's type. Signed, unless the op's `cast` attribute says otherwise.
  IRC_STEP_CAST_UNSIGNED,  // To the output's type.
  IRC_STEP_TO_I32,
  IRC_STEP_TO_F64,
  IRC_STEP_CALL,    // The `elementwise_kind` in `number`.
  IRC_STEP_CHOSEN,  // The function that the op's first attribute names.
} IrcStepKind;

typedef struct {
  IrcStepKind kind;
  double number;
} IrcFormulaStep;

struct IrcFormula {
  uint8_t loop_count, operand_count;  // Zero without `indexing`.
  const IrcSubscripts *operands;
  uint8_t step_count;
  const IrcFormulaStep *steps;
};

#endif
