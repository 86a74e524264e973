package dev.retry.migrate.project;

import dev.retry.migrate.source.CodeFile;
import dev.retry.migrate.source.SettingsFile;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files that some code makes Spring Boot read in place of application.yml.
 *
 * @param files one file for each {@code spring.config.location} or {@code spring.config.name}
 * @param isComplete whether each of those settings stands in a test and names a file of the build
 */
public record OwnSettings(List<SettingsFile> files, boolean isComplete) {

  private static final Pattern SETTING =
      Pattern.compile("spring\\.config\\.(location|name)\\b(?: *[=:] *([^\"\\n]*)\")?");

  public static OwnSettings of(CodeFile code, SourceSet home) {
    List<Optional<SettingsFile>> found =
        SETTING.matcher(code.code()).results().map(setting -> fileOf(setting, home)).toList();
    return new OwnSettings(
        found.stream().flatMap(Optional::stream).toList(),
        found.stream().allMatch(Optional::isPresent));
  }

  private static Optional<SettingsFile> fileOf(MatchResult setting, SourceSet home) {
    if (!home.isTest() || setting.group(2) == null) {
      return Optional.empty();
    }
    return Stream.of(setting.group(2).strip().split(" *[,;] *"))
        .flatMap(
            item ->
                setting.group(1).equals("name")
                    ? Stream.of(item + ".yml", item + ".yaml", item + ".properties")
                    : Stream.of(item.replaceFirst("^(optional:)?classpath:/?", "")))
        .flatMap(name -> onClassPath(name, home).stream())
        .filter(SettingsFile::canBeExtended)
        .findFirst();
  }

  private static Optional<SettingsFile> onClassPath(String name, SourceSet home) {
    return home.classPath().stream()
        .flatMap(
            set ->
                set.settings().stream()
                    .filter(file -> file.path().equals(set.directory() + "resources/" + name)))
        .findFirst();
  }
}
