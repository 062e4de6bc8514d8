/* The host of hash_join.mlir:
 *   irc hash_join.mlir --runtime . --header module.h -o module.c
 *   cc hash_join.c module.c irc_rt.c -lm */
#include <stdio.h>

#include "module.h"

static uint16_t masks[IRC_TAG_MASK_COUNT];

/* No op makes a tag: as in LingoDB, that is the host's part. */
void link_entry(irc_ref bucket, irc_ref entry, irc_index hash) {
  irc_ref *head = irc_ref_pointer(bucket);
  *head = irc_tag_insert(*head, entry, hash, masks);
}

void emit_row(irc_i128 name, int64_t amount) {
  unsigned char room[IRC_VARLEN_LONGEST_SHORT];
  const unsigned char *bytes = irc_varlen_bytes(name, room, IRC_VARLEN_CLASS_BITS);
  printf("%.*s: %d\n", (int)irc_varlen_length(name), (const char *)bytes, (int)amount);
}

int main(void) {
  int32_t ids[] = {7, 11, 42}, offsets[] = {0, 6, 24, 28};
  char names[] = "BakeryHardware and toolsMill";
  int32_t buyers[] = {42, 5, 11, 7, 42};
  int64_t amounts[] = {100, 200, 300, 400, 500};
  irc_tag_fill_masks(masks);
  join(3, irc_ref_of(ids), irc_ref_of(offsets), irc_ref_of(names), 5, irc_ref_of(buyers), irc_ref_of(amounts));
  return 0;
}
