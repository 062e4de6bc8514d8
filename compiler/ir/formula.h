// The `computes` fields of a row, as the generator compiles them. docs/architecture.md has the notation, and
// dialect/formula turns a formula into scalar ops.
#ifndef IRC_IR_FORMULA_H
#define IRC_IR_FORMULA_H

#include "compiler/ir/op_def.h"

// The kinds of number that a guard can ask for, as bits. An index is signed, and so is a signless integer.
enum {
  IRC_KIND_BOOL = 1 << 0,
  IRC_KIND_SIGNED = 1 << 1,
  IRC_KIND_UNSIGNED = 1 << 2,
  IRC_KIND_NARROW = 1 << 3,  // A float of fewer than 32 bits.
  IRC_KIND_F32 = 1 << 4,
  IRC_KIND_F64 = 1 << 5,
  IRC_KIND_COMPLEX = 1 << 6,
  IRC_KIND_INTEGER = IRC_KIND_SIGNED | IRC_KIND_UNSIGNED,
  IRC_KIND_FLOAT = IRC_KIND_NARROW | IRC_KIND_F32 | IRC_KIND_F64,
};

// The instructions of a stack machine. Each pushes one term, after taking `count` as its arguments.
typedef enum {
  IRC_PUSH_INTEGER,    // `number`, with no type yet.
  IRC_PUSH_REAL,       // `real`, with no type yet.
  IRC_PUSH_ZERO,       // Of a type that is named: `number` bits of the kind in `count`.
  IRC_PUSH_PARAMETER,  // The one at position `number`.
  IRC_PUSH_LOCAL,      // An assignment leaves its value on the stack, at position `number`.
  IRC_PUSH_ATTR,       // The op's, at position `number`.
  IRC_PUSH_OUT,        // The output's element so far.
  IRC_PUSH_RESULT,     // A zero of the result's type.
  IRC_CALL_FORMULA,    // `formula`
  IRC_CALL_CHOSEN,     // The one of `choices` that the op's enum at position `number` picks.
  IRC_CALL_RUNTIME,    // The function `name`, which gives the type of its first argument.
  IRC_CALL_OP,         // Builds `op`, with `settings`.
} IrcOpcode;

// A value for one of an op's enums.
typedef struct {
  uint8_t attr;
  int64_t value;
} IrcSetting;

typedef struct {
  IrcOpcode opcode;
  uint8_t count, setting_count;
  union {
    int64_t number;
    double real;
    const IrcSetting *settings;
  };
  union {
    const IrcFormula *formula, *const *choices;
    const char *name;
    const IrcOpDef *op;
  };
} IrcInstruction;

// Holds if the term has one of the kinds in `mask`, or the enum one of those cases.
typedef struct {
  IrcOpcode subject;  // IRC_PUSH_PARAMETER, IRC_PUSH_ATTR or IRC_PUSH_RESULT.
  uint8_t position;
  uint64_t mask;
} IrcGuard;

typedef struct {
  uint8_t guard_count;
  const IrcGuard *guards;
  uint16_t length;
  const IrcInstruction *code;
} IrcClause;

typedef struct IrcEvaluator IrcEvaluator;
typedef struct IrcTerm IrcTerm;
// A function that is written in C. Returns false if it does not apply to those arguments.
typedef bool IrcBuiltin(IrcEvaluator *evaluator, const IrcTerm *arguments, IrcTerm *result);

// The first clause whose guards all hold gives the result.
struct IrcFormula {
  const char *name;
  uint8_t parameter_count, clause_count;
  const IrcClause *clauses;
  IrcBuiltin *builtin;  // If it has no clauses.
};

#endif
