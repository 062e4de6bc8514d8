// The #errors that stop a build where the C would be wrong.
#include "compiler/emit/storage.h"

typedef struct {
  const char *condition;  // For the preprocessor.
  const char *message;
} Test;

#define LAYOUT "the data layout of this module "
#define CALLS "this module uses the calling convention "
#define OR_ONE_THREAD ": with one thread, define IRC_SINGLE_THREAD"
#define OR_SAY_SO ": if the target is little-endian, define IRC_LITTLE_ENDIAN as 1"

static const Test TESTS[IRC_REQUIREMENT_COUNT] = {
    [IRC_NEEDS_ALIGNED_GLOBALS] = {"IRC_HAS_ALIGNAS",
                                   "this module has aligned globals: define IRC_ALIGNAS(bytes) for this compiler"},
    [IRC_NEEDS_ATOMICS] = {"IRC_ATOMIC_IS_SAFE", "this module needs atomics, which this compiler lacks" OR_ONE_THREAD},
    [IRC_NEEDS_CONSTRUCTORS] = {"IRC_HAS_CONSTRUCTORS || defined(IRC_SINGLE_THREAD)",
                                "this compiler cannot run the constructors of this module before main: with one "
                                "thread, define IRC_SINGLE_THREAD, and the first call runs them"},
    [IRC_NEEDS_THREAD_LOCALS] =
        {"IRC_THREAD_LOCAL_IS_KNOWN",
         "this module has thread-local globals, which this compiler or target lacks" OR_ONE_THREAD},
    [IRC_NEEDS_TASK_QUEUE] =
        {"!IRC_THREAD_LOCAL_IS_BARE_METAL",
         "each thread has its own async tasks, but this target lacks thread-local variables" OR_ONE_THREAD},
    [IRC_NEEDS_F80] = {"IRC_F80_EXISTS", "this module has f80, which needs the long double of x86-64"},
    [IRC_NEEDS_F128] = {"IRC_F128_EXISTS", "this module has f128, which this compiler or target lacks"},
    [IRC_NEEDS_F128_AS_LONG_DOUBLE] = {"IRC_F128_IS_LONG_DOUBLE",
                                       "this module calls libm on f128, which needs that to be the long double"},
    [IRC_NEEDS_WEAK_REFERENCES] = {"IRC_HAS_WEAK_REFERENCES",
                                   "this module has extern_weak symbols, which this compiler or target lacks"},

    [IRC_NEEDS_LOW_BITS_FIRST] = {"IRC_LITTLE_ENDIAN",
                                  "this module regroups the bits of vectors or odd integers, which irc does in "
                                  "little-endian order" OR_SAY_SO},
    [IRC_NEEDS_LITTLE_ENDIAN] = {"IRC_LITTLE_ENDIAN", LAYOUT "is little-endian" OR_SAY_SO},
    [IRC_NEEDS_BIG_ENDIAN] = {"IRC_TARGET_BIG_ENDIAN", LAYOUT "is big-endian"},
    [IRC_NEEDS_POINTERS_32] = {"IRC_TARGET_POINTER_BITS == 32", LAYOUT "has 32-bit pointers"},
    [IRC_NEEDS_POINTERS_64] = {"IRC_TARGET_POINTER_BITS == 64", LAYOUT "has 64-bit pointers"},
    [IRC_NEEDS_64_ALIGNED_TO_32] = {"IRC_TARGET_ALIGNMENT_OF_64 == 4", LAYOUT "aligns 64-bit numbers to 4 bytes"},
    [IRC_NEEDS_64_ALIGNED_TO_64] = {"IRC_TARGET_ALIGNMENT_OF_64 == 8", LAYOUT "aligns 64-bit numbers to 8 bytes"},

    [IRC_NEEDS_SYSTEM_V_CALLS] = {"defined(__x86_64__) && !defined(_WIN32) && !defined(__CYGWIN__)",
                                  CALLS "x86_64_sysvcc, which is not that of C on this target"},
    [IRC_NEEDS_WIN64_CALLS] = {"defined(_WIN64)", CALLS "win64cc, which is not that of C on this target"},
    [IRC_NEEDS_AAPCS_CALLS] = {"defined(__ARM_EABI__) && !defined(__ARM_PCS_VFP)",
                               CALLS "arm_aapcscc, which is not that of C on this target"},
    [IRC_NEEDS_AAPCS_VFP_CALLS] = {"defined(__ARM_PCS_VFP)",
                                   CALLS "arm_aapcs_vfpcc, which is not that of C on this target"},
    [IRC_NEEDS_FASTCC_AS_C] = {"defined(__x86_64__) || defined(__aarch64__)",
                               CALLS "fastcc, which may not be that of C on this target"},
    [IRC_NEEDS_SRET_AS_ARGUMENT] = {"!defined(__aarch64__) && !defined(_M_ARM64) && !defined(__i386__)",
                                    "this module passes llvm.sret to the host, which this target does not take as "
                                    "an ordinary argument"},
};

static IrcRequirement need_of_call(const IrcOp *call) {
  IrcStr callee = irc_low_call_function(call);
  if (irc_str_starts_with(callee, "irc_atomic_")) return IRC_NEEDS_ATOMICS;
  if (irc_str_starts_with(callee, "irc_async_")) return IRC_NEEDS_TASK_QUEUE;
  return IRC_NEEDS_NOTHING;
}

static IrcRequirements needs_of_runtime_calls(const IrcContext *ctx, const IrcOp *module) {
  IrcRequirements needs = 0;
  if (!irc_may_have_op(ctx, IRC_OP_LOW_CALL)) return needs;
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_LOW_CALL) needs |= irc_requirement_bit(need_of_call(op));
  }
  return needs;
}

void irc_put_requirements(IrcEmitter *e, const IrcOp *module) {
  IrcRequirements needs = e->requirements | irc_requirements_of(module) | needs_of_runtime_calls(e->ctx, module);
  if (irc_alignment_may_show(e, module)) needs |= irc_requirement_bit(IRC_NEEDS_ALIGNED_GLOBALS);

  for (IrcRequirement need = IRC_NEEDS_NOTHING; need < IRC_REQUIREMENT_COUNT; need++)
    if (needs & irc_requirement_bit(need))
      irc_putf(e->out, "#if !(%s)\n#error \"%s\"\n#endif\n", TESTS[need].condition, TESTS[need].message);
}
