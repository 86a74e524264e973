/** The recipe that moves a project from spring-retry to Retry. */
@NullMarked
package dev.retry.migrate;

import org.jspecify.annotations.NullMarked;
