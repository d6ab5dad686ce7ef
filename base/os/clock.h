#pragma once

/* Seconds since some fixed moment; never runs backwards. For reports only, never for results. */
double clock_seconds(void);
