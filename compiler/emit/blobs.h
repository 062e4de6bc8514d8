// The data of large arrays, which can be left out of the C until that is written, and then never is in memory whole.
#ifndef IRC_EMIT_BLOBS_H
#define IRC_EMIT_BLOBS_H

#include "compiler/support/text.h"

// A multiple of every element's size, whose longest literal is within the 4095 characters that C99 promises a line.
enum { IRC_ROW_BYTES = 1008 };

typedef struct {
  size_t offset;  // Where its rows go in the text.
  IrcStr bytes;
  bool is_raw;  // The bytes themselves go there, and not rows.
} IrcBlob;

typedef IRC_LIST(IrcBlob) IrcBlobs;

// One string literal, of at most IRC_ROW_BYTES bytes.
void irc_put_row(IrcText *out, IrcStr bytes);

// pcc's preprocessor reads a file in blocks, and loses a backslash or a question mark at the end of one that has an
// #include. This indents the line there until it has neither. `blobs`, which may be null, must lie past such blocks.
enum { IRC_PCC_BLOCK_BYTES = 16370 };
void irc_align_for_pcc(IrcText *file, IrcBlobs *blobs);

typedef bool IrcWriter(void *destination, IrcStr piece);
// Gives `write` the text, with the rows of each blob in their place. Stops if that returns false.
bool irc_write_with_blobs(IrcHeap *heap, IrcStr text, IrcBlobs blobs, IrcWriter *write, void *destination);

#endif
