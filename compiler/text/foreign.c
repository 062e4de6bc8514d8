#include "compiler/text/foreign.h"

#include "compiler/ir/context.h"

// How far into a file its kind is looked for.
enum { HEAD_LENGTH = 512 };

#define FROM_PYTORCH \
  "load the model in PyTorch, and write str(torch_mlir.fx.export_and_import(model, example, " \
  "output_type=\"linalg-on-tensors\")) to a file"
#define FROM_JAX "write jax.export.export(jax.jit(f))(*arguments).mlir_module() to a file"
#define ONLY_WEIGHTS "this file holds weights, and no program; load them into their model, and export that as MLIR"
#define UTF_16 "this file is in UTF-16; save it as UTF-8"

static const struct {
  size_t offset;
  const char *signature, *advice;
} SIGNATURES[] = {
    {0, "\xFF\xFE", UTF_16},
    {0, "\xFE\xFF", UTF_16},
    {4, "TFL3",
     "this is a TFLite model, not MLIR; convert it with: tosa-converter-for-tflite model.tflite --text -o model.mlir"},
    {4, "ET12", "this is an ExecuTorch program, not MLIR; " FROM_PYTORCH},
    {0, "\x93NUMPY", "this is a NumPy array, not MLIR; give it to a model with: irc run model.mlir --input=FILE.npy"},
    {0, "GGUF\x03", ONLY_WEIGHTS},
    {0, "\x89HDF", "this is an HDF5 file, such as a Keras model, not MLIR; load it with Keras on JAX, and " FROM_JAX},
    {0, "\x1F\x8B", "this file is compressed; unpack it with gunzip"},
    {0, "BC\xC0\xDE",
     "this is LLVM bitcode, not MLIR; convert it with: mlir-translate --import-llvm IN.bc -o OUT.mlir"},
    {0, "; ModuleID", "this is LLVM IR, not MLIR; convert it with: mlir-translate --import-llvm IN.ll -o OUT.mlir"},
    {0, "HloModule ", "this is XLA's HLO, not MLIR; " FROM_JAX},
    {0, "version https://git-lfs",
     "this is a pointer of Git LFS, and not the file itself; fetch that with: git lfs pull"},
    {0, "b'ML\\xefR",
     "this is MLIR bytecode as Python prints it; write the bytes to a file that is opened with \"wb\""},
    {0, "ML\xEF\xBF\xBDR", "this is MLIR bytecode that was damaged by being copied as text; copy it again as bytes"},
};

static bool has_at(IrcStr file, size_t offset, const char *signature) {
  return file.length >= offset && irc_str_starts_with(irc_str_from(file, offset), signature);
}

static bool contains(IrcStr file, const char *signature) {
  for (size_t at = 0; at < file.length; at++)
    if (file.data[at] == *signature && has_at(file, at, signature)) return true;
  return false;
}

static bool is_control(char c) { return (unsigned char)c < ' ' && !irc_is_space(c); }

// Text may have any byte in a string or a comment, so only what precedes the first of those counts.
static bool is_binary(IrcStr head) {
  for (size_t at = 0; at < head.length && head.data[at] != '"' && !has_at(head, at, "//"); at++)
    if (is_control(head.data[at])) return true;
  return false;
}

// ASCII in UTF-16 has a zero in every other byte.
static bool is_utf_16(IrcStr head) {
  enum { CHARACTERS_SEEN = 4 };
  size_t zero_at = head.data[0] != 0, length = irc_min(head.length, 2 * (size_t)CHARACTERS_SEEN);
  for (size_t at = 0; at < length; at++)
    if (at % 2 == zero_at ? head.data[at] : !head.data[at] || is_control(head.data[at])) return false;
  return true;
}

static const char *advise_on_archive(IrcStr file) {
  if (contains(file, ".pkl") || contains(file, "archive_format"))
    return "this is a PyTorch file, not MLIR; " FROM_PYTORCH;
  if (contains(file, "model.weights.h5"))
    return "this is a Keras model, not MLIR; load it with Keras on JAX, and " FROM_JAX;
  return "this is a zip archive, not MLIR; if it is a PyTorch model, " FROM_PYTORCH;
}

// A protocol buffer whose first field is a version: 1 for TensorFlow, and from 3 on for ONNX.
static const char *advise_on_protocol_buffer(char version) {
  if (version == 1)
    return "this is a TensorFlow SavedModel, not MLIR; load it, and write tf.function(model, jit_compile=True)"
           ".experimental_get_compiler_ir(example)(stage=\"stablehlo\") to a file";
  return "this is an ONNX model, not MLIR; convert it with: torch-mlir-import-onnx model.onnx | torch-mlir-opt "
         "--torch-onnx-to-torch-backend-pipeline --torch-backend-to-linalg-on-tensors-backend-pipeline -o model.mlir";
}

const char *irc_foreign_file_advice(IrcStr file) {
  enum { FIRST_FIELD_IS_NUMBER = 0x08, SAFETENSORS_HEADER_AT = 8 };
  IrcStr head = {file.data, irc_min(file.length, HEAD_LENGTH)};
  bool is_text = head.length < 2 || !is_binary(head);
  for (size_t i = 0; i < IRC_COUNT(SIGNATURES); i++) {
    bool may_be_words = is_text && SIGNATURES[i].offset;
    if (!may_be_words && has_at(file, SIGNATURES[i].offset, SIGNATURES[i].signature)) return SIGNATURES[i].advice;
  }
  if (is_text) return NULL;

  if (has_at(file, SAFETENSORS_HEADER_AT, "{\"")) return ONLY_WEIGHTS;
  if (has_at(file, 0, "PK\3\4")) return advise_on_archive(file);
  if (has_at(file, 0, "\x80") && file.data[1])
    return "this is a Python pickle, not MLIR; if it is a PyTorch model, " FROM_PYTORCH;
  if (file.data[0] == FIRST_FIELD_IS_NUMBER && file.data[1]) return advise_on_protocol_buffer(file.data[1]);
  if (is_utf_16(head)) return UTF_16;
  if (contains(file, IRC_BYTECODE_MAGIC))
    return "this file wraps MLIR bytecode, as JAX's Exported.serialize() does; write the module itself: "
           "exported.mlir_module_serialized, where exported = jax.export.deserialize(bytearray(contents))";
  return "this file is neither MLIR text nor MLIR bytecode";
}
