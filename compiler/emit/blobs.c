#include "compiler/emit/blobs.h"

enum {
  PIECE_BYTES = 1 << 16,  // How much text is gathered for each write.
  LONGEST_SPELLING = 4,   // A backslash and three octal digits.
  BYTE_VALUES = 256,
};

// As short as it can be, unless `is_padded`: an octal escape needs all its three digits if a digit follows.
typedef struct {
  char text[LONGEST_SPELLING];
  uint8_t length;
} Spelling;

static Spelling spell(unsigned byte, bool is_padded) {
  if (byte == '"' || byte == '\\' || byte == '?') return (Spelling){{'\\', (char)byte}, 2};
  if (byte >= ' ' && byte <= '~') return (Spelling){{(char)byte}, 1};

  Spelling spelling = {{'\\'}, 1};
  for (int shift = is_padded || byte >= 64 ? 6 : byte >= 8 ? 3 : 0; shift >= 0; shift -= 3)
    spelling.text[spelling.length++] = (char)('0' + (byte >> shift & 7));
  return spelling;
}

// Weights are as good as random, so a table without branches is several times as fast as deciding byte by byte.
typedef struct {
  Spelling of[2][BYTE_VALUES];  // By whether it is padded, and by byte.
} Spellings;

static void fill_spellings(Spellings *spellings) {
  for (unsigned byte = 0; byte < BYTE_VALUES; byte++) {
    spellings->of[false][byte] = spell(byte, false);
    spellings->of[true][byte] = spell(byte, true);
  }
}

static void put_row(IrcText *out, const Spellings *spellings, IrcStr bytes) {
  irc_text_reserve(out, LONGEST_SPELLING * bytes.length + strlen("\"\""));
  char *end = out->data + out->length;
  *end++ = '"';
  for (size_t i = 0; i < bytes.length; i++) {
    bool precedes_digit = i + 1 < bytes.length && (bytes.data[i + 1] & ~7) == '0';
    const Spelling *spelling = &spellings->of[precedes_digit][(unsigned char)bytes.data[i]];
    memcpy(end, spelling->text, sizeof spelling->text);
    end += spelling->length;
  }
  *end++ = '"';
  out->length = (size_t)(end - out->data);
}

void irc_put_row(IrcText *out, IrcStr bytes) {
  Spellings spellings;
  fill_spellings(&spellings);
  put_row(out, &spellings, bytes);
}

static bool write_rows(IrcText *piece, IrcStr bytes, IrcWriter *write, void *destination) {
  Spellings spellings;
  fill_spellings(&spellings);
  for (size_t at = 0; at < bytes.length; at += IRC_ROW_BYTES) {
    put_row(piece, &spellings, (IrcStr){bytes.data + at, irc_min(bytes.length - at, IRC_ROW_BYTES)});
    irc_put(piece, " IRC_PACKED_BREAK\n");

    if (piece->length < PIECE_BYTES && at + IRC_ROW_BYTES < bytes.length) continue;
    if (!write(destination, irc_text_str(piece))) return false;
    piece->length = 0;
  }
  return true;
}

static bool is_held_back(char c) { return c == '\\' || c == '?'; }

// The spaces that the line across `end` needs in front. pcc holds back up to two characters.
static size_t indentation_for(const char *line, const char *end) {
  const char *last = end - 1;
  while (last >= line && (is_held_back(last[0]) || (last > line && is_held_back(last[-1])))) last--;
  return (size_t)(end - 1 - last);
}

// The block is the one in which the directive's line ends.
static bool has_include(IrcStr file, size_t end) {
  IrcStr rest = {file.data, end};
  size_t start = end - IRC_PCC_BLOCK_BYTES;
  while (start && file.data[start - 1] != '\n') start--;
  for (rest = irc_str_from(rest, start); rest.length;)
    if (irc_str_starts_with(irc_str_split(&rest, '\n'), "#include")) return true;
  return false;
}

void irc_align_for_pcc(IrcText *file, IrcBlobs *blobs) {
  for (size_t end = IRC_PCC_BLOCK_BYTES; end <= file->length; end += IRC_PCC_BLOCK_BYTES) {
    size_t line = end - 1;
    while (line && file->data[line - 1] != '\n') line--;
    size_t spaces = indentation_for(file->data + line, file->data + end), moved = file->length - line;
    if (!spaces || !has_include(irc_text_str(file), end)) continue;

    irc_put_repeated(file, ' ', spaces);
    memmove(file->data + line + spaces, file->data + line, moved);
    memset(file->data + line, ' ', spaces);
    for (size_t i = 0; blobs && i < blobs->count; i++) blobs->items[i].offset += spaces;
  }
}

bool irc_write_with_blobs(IrcHeap *heap, IrcStr text, IrcBlobs blobs, IrcWriter *write, void *destination) {
  IrcText piece = irc_text(heap);
  size_t done = 0;
  bool succeeded = true;
  for (size_t i = 0; succeeded && i < blobs.count; done = blobs.items[i++].offset) {
    IrcBlob blob = blobs.items[i];
    succeeded = write(destination, (IrcStr){text.data + done, blob.offset - done}) &&
                (blob.is_raw ? write(destination, blob.bytes) : write_rows(&piece, blob.bytes, write, destination));
  }
  irc_text_free(&piece);
  return succeeded && write(destination, done ? irc_str_from(text, done) : text);
}
