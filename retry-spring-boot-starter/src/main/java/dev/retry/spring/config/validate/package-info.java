/** Refuses settings that are valid alone but wrong together. */
@NullMarked
package dev.retry.spring.config.validate;

import org.jspecify.annotations.NullMarked;
