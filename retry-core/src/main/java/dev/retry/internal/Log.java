package dev.retry.internal;

import java.lang.System.Logger.Level;

/** Reports a fault that must not disturb a call, and so never throws. */
public final class Log {

  private Log() {}

  public static void fault(Level level, String message, Throwable thrown) {
    try {
      System.getLogger("dev.retry").log(level, message, thrown);
    } catch (Throwable ignored) {
      // A logger asks the exception for its message, which is the user's code too.
    }
  }

  public static void line(Level level, String message) {
    System.getLogger("dev.retry").log(level, message);
  }
}
