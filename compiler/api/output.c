#include "compiler/api/output.h"

#include "compiler/api/call.h"

typedef struct {
  const char *name;
  IrcText text;
} Part;

struct irc_output {
  IrcHeap heap;
  IrcArena arena;
  IRC_LIST(Part) parts;
};

irc_output *irc_output_new(const IrcHeap *like) {
  irc_output *output = (irc_output *)irc_heap_new(like->reallocate, like->user, sizeof *output);
  if (output) output->arena = irc_arena(&output->heap);
  return output;
}

void irc_output_destroy(irc_output *output) {
  if (output) irc_heap_delete(&output->heap);
}

static IrcText *find_part(const irc_output *output, const char *name) {
  for (size_t i = 0; output && name && i < output->parts.count; i++)
    if (strcmp(output->parts.items[i].name, name) == 0) return &output->parts.items[i].text;
  return NULL;
}

bool irc_output_append(void *user, const char *part, size_t size, const char *text) {
  irc_output *output = user;
  if (setjmp(output->heap.on_exhaustion)) return false;
  if (!find_part(output, part))
    IRC_PUSH(&output->arena, &output->parts,
             (Part){irc_str_copy(&output->arena, irc_str(part)).data, irc_text(&output->heap)});
  IrcText *whole = find_part(output, part);
  irc_put_str(whole, irc_str_n(text, size));
  whole->data[whole->length] = '\0';
  return true;
}

const char *irc_output_get_part(irc_output *output, size_t index) {
  return output && index < output->parts.count ? output->parts.items[index].name : NULL;
}

const char *irc_output_get_text(irc_output *output, const char *part, size_t *size) {
  const IrcText *text = find_part(output, part);
  if (size) *size = text ? text->length : 0;
  return text ? text->data : NULL;
}
