#include "compiler/emit/targets.h"

#define AVX2_TARGET "avx2,fma,f16c"
#define AVX2_MACROS \
  "__SSE3__ __SSSE3__ __SSE4_1__ __SSE4_2__ __AVX__ __AVX2__ __FMA__ __F16C__ __FP_FAST_FMA __FP_FAST_FMAF "

#define AVX512_TARGET AVX2_TARGET ",avx512f,avx512dq,avx512bw,avx512vl"
#define AVX512_MACROS AVX2_MACROS "__AVX512F__ __AVX512DQ__ __AVX512BW__ __AVX512VL__ "

#define BOTH_COMPILERS(target) .gcc_target = (target), .clang_target = (target)

const IrcProcessor irc_processors[IRC_PROCESSOR_COUNT] = {
    [IRC_AVX512_BF16] = {"avx512bf16", "IRC_CPU_X86 && IRC_CPU_COMPILER(10, 9)",
                         "IRC_CPU_AVX512 | IRC_CPU_AVX512_VNNI | IRC_CPU_AVX512_BF16",
                         BOTH_COMPILERS(AVX512_TARGET ",avx512vnni,avx512bf16"),
                         AVX512_MACROS "__AVX512VNNI__ __AVX512BF16__ ", .extension = "__AVX512BF16__"},
    [IRC_AVX512_VNNI] = {"avx512vnni", "IRC_CPU_X86", "IRC_CPU_AVX512 | IRC_CPU_AVX512_VNNI",
                         BOTH_COMPILERS(AVX512_TARGET ",avx512vnni"), AVX512_MACROS "__AVX512VNNI__ ",
                         .extension = "__AVX512VNNI__"},
    [IRC_AVX512] = {"avx512", "IRC_CPU_X86", "IRC_CPU_AVX512", BOTH_COMPILERS(AVX512_TARGET), AVX512_MACROS},
    [IRC_AVX_VNNI] = {"avxvnni", "IRC_CPU_X86 && IRC_CPU_COMPILER(11, 12)", "IRC_CPU_AVX2 | IRC_CPU_AVX_VNNI",
                      BOTH_COMPILERS(AVX2_TARGET ",avxvnni"), AVX2_MACROS "__AVXVNNI__ ", .extension = "__AVXVNNI__"},
    [IRC_AVX2] = {"avx2", "IRC_CPU_X86", "IRC_CPU_AVX2", BOTH_COMPILERS(AVX2_TARGET), AVX2_MACROS},
    [IRC_DOTPROD] = {"dotprod", "IRC_CPU_ARM", "IRC_CPU_DOTPROD", .gcc_target = "arch=armv8.2-a+dotprod",
                     .clang_target = "dotprod", "__ARM_FEATURE_DOTPROD ", .extension = "__ARM_FEATURE_DOTPROD"},
};
