/** Turns the plan into edits of the sources, the settings and the POMs. */
@NullMarked
package dev.retry.migrate.write;

import org.jspecify.annotations.NullMarked;
