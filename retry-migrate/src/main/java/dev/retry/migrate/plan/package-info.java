/** Decides which classes can be converted and into what. Nothing here edits a file. */
@NullMarked
package dev.retry.migrate.plan;

import org.jspecify.annotations.NullMarked;
