package dev.retry.spring.config;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Holds the logger {@code dev.retry}, which the starter shares with the core. */
public final class Logs {

  public static final Log RETRY = LogFactory.getLog("dev.retry");

  private Logs() {}
}
