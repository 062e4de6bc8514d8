/* The elementary functions of a complex number. Every precision is computed in double, except by atan2.
 * Provides: irc_complex_ */
#ifndef IRC_RT_COMPLEX_MATH_H
#define IRC_RT_COMPLEX_MATH_H

#include "runtime/base.h"

#ifndef IRC_TYPE_irc_complex_f64
#define IRC_TYPE_irc_complex_f64
typedef struct irc_complex_f64 {
  double re;
  double im;
} irc_complex_f64;
#endif

IRC_API double irc_complex_abs(double re, double im);
IRC_API double irc_complex_angle(double re, double im);
IRC_API irc_complex_f64 irc_complex_sign(double re, double im);
IRC_API irc_complex_f64 irc_complex_sqrt(double re, double im);
IRC_API irc_complex_f64 irc_complex_rsqrt(double re, double im);
IRC_API irc_complex_f64 irc_complex_exp(double re, double im);
IRC_API irc_complex_f64 irc_complex_expm1(double re, double im);
IRC_API irc_complex_f64 irc_complex_log(double re, double im);
IRC_API irc_complex_f64 irc_complex_log1p(double re, double im);
IRC_API irc_complex_f64 irc_complex_sin(double re, double im);
IRC_API irc_complex_f64 irc_complex_cos(double re, double im);
IRC_API irc_complex_f64 irc_complex_tan(double re, double im);
IRC_API irc_complex_f64 irc_complex_tanh(double re, double im);
/* `exponent` is a whole number. */
IRC_API irc_complex_f64 irc_complex_powi(double re, double im, double exponent);
/* The operands are a + bi and c + di. */
IRC_API irc_complex_f64 irc_complex_div(double a, double b, double c, double d);
IRC_API irc_complex_f64 irc_complex_pow(double a, double b, double c, double d);
IRC_API irc_complex_f64 irc_complex_atan2(double a, double b, double c, double d);
IRC_API irc_complex_f64 irc_complex_atan2_f32(double y_re, double y_im, double x_re, double x_im);

#endif
