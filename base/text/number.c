#include "base/text/number.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "base/c_locale.h"

/* All that a double holds exactly. */
static const double POWERS_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum {
    LARGEST_POWER = 22,
    SMALLEST_PLAIN_EXPONENT = -4 /* below it, "%g" prints an exponent */
};

static const int64_t LARGEST_INTEGER = 1000000000000000000;
static const int64_t LARGEST_EXACT_INTEGER = (int64_t)1 << DBL_MANT_DIG;
static const double LOG10_OF_2 = 0.30102999566398120;

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static const char *skip_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

static const char *add_digits(const char *text, int64_t *value)
{
    for (; is_digit(*text); text++) {
        *value = *value < LARGEST_INTEGER / 10 ? *value * 10 + (*text - '0') : LARGEST_INTEGER;
    }
    return text;
}

const char *integer_parse(const char *text, int64_t *value)
{
    const char *digits = skip_sign(text);
    int64_t size = 0;
    const char *end = add_digits(digits, &size);
    *value = *text == '-' ? -size : size;
    return end == digits ? NULL : end;
}

static double times_power_of_ten(double value, int power)
{
    return power < 0 ? value / POWERS_OF_TEN[-power] : value * POWERS_OF_TEN[power];
}

/* One rounding of two exact doubles is correct (Clinger 1990); strtod takes the rest. */
const char *number_parse(const char *text, double *value)
{
    const char *digits = skip_sign(text);
    if (!is_digit(digits[digits[0] == '.'])) {
        return NULL;
    }
    int64_t mantissa = 0;
    int64_t power = 0;
    const char *end = add_digits(digits, &mantissa);
    if (*end == '.') {
        const char *fraction = end + 1;
        end = add_digits(fraction, &mantissa);
        power = fraction - end;
    }
    int64_t exponent = 0;
    const char *after = *end == 'e' || *end == 'E' ? integer_parse(end + 1, &exponent) : NULL;
    power += exponent;
    if (mantissa <= LARGEST_EXACT_INTEGER && power >= -LARGEST_POWER && power <= LARGEST_POWER) {
        double size = times_power_of_ten((double)mantissa, (int)power);
        *value = *text == '-' ? -size : size;
    } else {
        *value = c_locale_strtod(text);
    }
    return after ? after : end;
}

/* Writes the last `count` digits of `value`. */
static char *print_digits(char *text, uint64_t value, int count)
{
    static const char PAIRS[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    int left = count;
    for (; left >= 2; left -= 2, value /= 100) {
        memcpy(text + left - 2, PAIRS + 2 * (value % 100), 2);
    }
    if (left > 0) {
        text[0] = (char)('0' + value % 10);
    }
    text[count] = '\0';
    return text + count;
}

char *integer_print(char *text, int64_t value)
{
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    int count = 1;
    for (uint64_t limit = 10; size >= limit; limit *= 10) { /* 10^19 still fits */
        count++;
    }
    *text = '-';
    return print_digits(text + (value < 0), size, count);
}

/* A positive number as `count` digits, the first of which is worth 10^exponent. */
typedef struct Decimal {
    uint64_t digits;
    int count;
    int exponent;
} Decimal;

/* False where double arithmetic cannot be sure of the last digit. */
static bool round_to_decimal(double size, Decimal *decimal)
{
    if (decimal->count > DBL_DIG || !isnormal(size)) {
        return false;
    }
    double limit = POWERS_OF_TEN[decimal->count];
    decimal->exponent = (int)floor(ilogb(size) * LOG10_OF_2); /* right, or one too small */
    int power = decimal->count - 1 - decimal->exponent;
    if (power <= -LARGEST_POWER || power > LARGEST_POWER) {
        return false;
    }
    double scaled = times_power_of_ten(size, power);
    if (scaled >= limit) {
        scaled = times_power_of_ten(size, power - 1);
        decimal->exponent++;
    }
    int64_t whole = (int64_t)scaled;
    double fraction = scaled - (double)whole;
    whole += fraction > 0.5;
    decimal->digits = (uint64_t)whole;
    if ((double)whole >= limit) {
        decimal->digits /= 10;
        decimal->exponent++;
    }
    return fabs(fraction - 0.5) > scaled * DBL_EPSILON;
}

/* Puts a point after the first `whole` digits, and drops zeros from the end of the rest. */
static char *print_with_point(char *text, uint64_t digits, int count, int whole)
{
    char *end = print_digits(text + 1, digits, count);
    for (int place = 0; place < whole; place++) {
        text[place] = text[place + 1];
    }
    text[whole] = '.';
    while (end[-1] == '0') {
        end--;
    }
    end -= end[-1] == '.';
    *end = '\0';
    return end;
}

char *number_print(char *text, double value, int digits)
{
    Decimal decimal = {.count = digits};
    if (value != 0 && !round_to_decimal(fabs(value), &decimal)) {
        return text + c_locale_snprintf(text, NUMBER_BYTES, "%.*g", digits, value);
    }
    *text = '-';
    text += signbit(value) != 0;
    int exponent = decimal.exponent;
    if (exponent >= 0 && exponent < digits) {
        return print_with_point(text, decimal.digits, digits, exponent + 1);
    }
    if (exponent < 0 && exponent >= SMALLEST_PLAIN_EXPONENT) {
        return print_with_point(text, decimal.digits, digits - exponent, 1);
    }
    text = print_with_point(text, decimal.digits, digits, 1);
    *text++ = 'e';
    *text++ = exponent < 0 ? '-' : '+';
    return print_digits(text, (uint64_t)(exponent < 0 ? -exponent : exponent), 2);
}
