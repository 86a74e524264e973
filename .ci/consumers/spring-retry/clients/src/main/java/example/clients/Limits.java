package example.clients;

public final class Limits {

  public static final int ATTEMPTS = 2 + 2;
  public static final long PAUSE = 40;

  private Limits() {}
}
