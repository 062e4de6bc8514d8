// vector.print of a vector becomes loops that print its lanes and the punctuation between them.
#include "compiler/dialect/scf/build.h"
#include "compiler/lower/vector/vectors.h"

static void print(IrcBuilder *b, IrcValue *lane, int64_t punctuation) {
  irc_vector_print_set_punctuation(b->ctx, irc_vector_print(b, lane), punctuation);
}

// Prints the brackets of one dimension, and moves `b` inside the loop between them.
static IrcValue *enter_dimension(IrcBuilder *b, int64_t size) {
  IrcBuilder after = *b, comma;
  print(b, NULL, IRC_PUNCTUATION_OPEN);
  IrcValue *index = irc_enter_loop_nest(b, IRC_VALUES(irc_const_index(b, size))).items[0];
  print(&after, NULL, IRC_PUNCTUATION_CLOSE);
  irc_begin_if(b, irc_arith_cmpi(b, index, irc_const_index(b, 0), IRC_CMPI_NE), IRC_NO_TYPES, &comma);
  print(&comma, NULL, IRC_PUNCTUATION_COMMA);
  irc_scf_yield(&comma, IRC_NO_VALUES);
  return index;
}

IrcStatus irc_convert_vector_print(IrcConversion *conversion, IrcOp *op) {
  IrcVector *vector = irc_vector_of(conversion, irc_vector_print_source(op));
  IrcInts shape = irc_type_rank(vector->type) ? vector->type->shape : IRC_LIST_OF(IrcInts, int64_t, 1);
  IrcView view = irc_view_of_rank(conversion, irc_view(conversion, vector), shape.count);
  if (!vector->splat) irc_need_array(conversion, &conversion->builder, vector);
  IrcWalk w = irc_walk(conversion, shape, NULL);
  for (size_t dim = 0; dim < shape.count; dim++) w.position.items[dim] = enter_dimension(&w.b, shape.items[dim]);
  IrcValue *lane = irc_read(&w, view);
  // In a vector, MLIR prints even si1 as 0 or 1.
  if (lane->type->width == 1) lane = irc_with_signedness(&w.b, lane, irc_i1_type(conversion->ctx));
  print(&w.b, lane, IRC_PUNCTUATION_NO_PUNCTUATION);
  print(&conversion->builder, NULL, irc_vector_print_punctuation(op));
  return irc_converted_to_vectors(conversion, op, NULL);
}
