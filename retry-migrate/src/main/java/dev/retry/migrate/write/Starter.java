package dev.retry.migrate.write;

import dev.retry.migrate.project.BuildModule;
import java.util.Optional;
import org.openrewrite.ExecutionContext;
import org.openrewrite.maven.MavenDownloadingException;
import org.openrewrite.maven.internal.MavenPomDownloader;
import org.openrewrite.maven.tree.GroupArtifactVersion;
import org.openrewrite.maven.tree.MavenResolutionResult;

/** The dependency that converted code needs, and what that dependency needs in turn. */
public final class Starter {

  static final String GROUP = "dev.retry";
  static final String ARTIFACT = "retry-spring-boot-starter";
  public static final String VERSION = "0.1.0";
  public static final String COORDINATES = GROUP + ":" + ARTIFACT + ":" + VERSION;

  private static final int OLDEST_BOOT = 302;
  private static final int OLDEST_SUPPORTED_BOOT = 305;

  private Starter() {}

  /** Throws an {@link IllegalStateException} if a Maven module could not use the starter. */
  public static void requireUsableIn(BuildModule module, ExecutionContext context) {
    MavenResolutionResult maven = module.resolution().orElseThrow();
    String name = maven.getPom().getArtifactId();
    Optional<String> boot = module.versionOf("spring-boot");
    if (boot.isPresent() && rank(boot.get()) < OLDEST_BOOT) {
      throw new IllegalStateException(
          "The module %s uses Spring Boot %s, on which Retry does not run. Upgrade to Spring Boot 3.5 or 4, with Java 17 or later, and run the recipe again."
              .formatted(name, boot.get()));
    }
    try {
      new MavenPomDownloader(
              maven.getProjectPoms(), context, maven.getMavenSettings(), maven.getActiveProfiles())
          .download(
              new GroupArtifactVersion(GROUP, ARTIFACT, VERSION),
              null,
              maven.getPom(),
              maven.getPom().getRepositories());
    } catch (MavenDownloadingException missing) {
      throw new IllegalStateException(
          "The module %s cannot resolve %s. Run \"mvn install\" in a checkout of Retry, or add a repository that has it, and run the recipe again."
              .formatted(name, COORDINATES),
          missing);
    }
  }

  /** Returns the module's version of Spring Boot if Retry is not tested on one as old as that. */
  public static Optional<String> untestedBootOf(BuildModule module) {
    return module.versionOf("spring-boot").filter(version -> rank(version) < OLDEST_SUPPORTED_BOOT);
  }

  private static int rank(String version) {
    String[] parts = version.split("\\D", -1);
    return Integer.parseInt(parts[0]) * 100 + Integer.parseInt(parts[1]);
  }
}
