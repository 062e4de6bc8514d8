/* The header of a file of weights, for the compiler that writes it and the module that checks it. */
#ifndef IRC_RT_WEIGHTS_FORMAT_H
#define IRC_RT_WEIGHTS_FORMAT_H

#define IRC_WEIGHTS_MAGIC "\211ircwts\n"

/* The magic is followed by two little-endian fields, and then by zeros up to the alignment. */
enum {
  IRC_WEIGHTS_FIELD_BYTES = 8,
  IRC_WEIGHTS_SIZE_AT = 8,
  IRC_WEIGHTS_FINGERPRINT_AT = 16,
  IRC_WEIGHTS_ALIGNMENT = 64 /* of the file in memory, and of each constant in it */
};

#endif
