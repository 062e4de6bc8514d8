// The ops that have builders in libirc. The list is closed: any other op is made by irc_op_create().
#ifndef IRC_OPGEN_BUILDERS_H
#define IRC_OPGEN_BUILDERS_H

// The parameters stand here, and not in the op's row, so that a builder stays as it is when the row gains a part.
typedef struct {
  const char *op;
  const char *parts;  // Their names in the row, in order; `@types` for the result types.
} Builder;

extern const Builder BUILDERS[];  // Ends with a null op.

#endif
