/** Leads from the name of a strategy to its retry, through every change of the settings. */
@NullMarked
package dev.retry.spring.strategy;

import org.jspecify.annotations.NullMarked;
