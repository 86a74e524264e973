/** Claims due calls, makes their attempts, and writes down what came of them. */
@NullMarked
package dev.retry.durable.internal.run;

import org.jspecify.annotations.NullMarked;
