import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;

/** Stands in for Bazel's JavaBuilder: runs javac, and packs the classes with fixed times. */
public class Builder {
  static final Map<String, List<String>> options = new HashMap<>();

  static List<String> values(String option) {
    return options.computeIfAbsent(option, name -> new ArrayList<>());
  }

  static void parse(String[] paramFiles) throws IOException {
    String option = "";
    for (String file : paramFiles) {
      for (String line : Files.readAllLines(Path.of(file.substring(1)))) {
        boolean isJavacs = option.equals("--javacopts") && !line.equals("--");
        if (line.startsWith("--") && !isJavacs) {
          option = line;
        } else {
          values(option).add(line);
        }
      }
    }
  }

  static void unpackSources(String jar, Path into) throws IOException {
    try (ZipFile zip = new ZipFile(jar)) {
      for (ZipEntry entry : zip.stream().filter(e -> e.getName().endsWith(".java")).toList()) {
        Path file = into.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip.getInputStream(entry), file);
        values("--sources").add(file.toString());
      }
    }
  }

  static void pack(String jar, Path folder) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(Path.of(jar)));
        Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        ZipEntry entry = new ZipEntry(folder.relativize(file).toString());
        entry.setTimeLocal(java.time.LocalDateTime.of(2010, 1, 1, 0, 0));
        zip.putNextEntry(entry);
        Files.copy(file, zip);
      }
    }
  }

  public static void main(String[] args) throws IOException {
    parse(args);
    Path scratch = Files.createTempDirectory(Path.of("."), "javac");
    Path classes = Files.createDirectory(scratch.resolve("classes"));
    Path nothing = Files.createDirectory(scratch.resolve("nothing"));
    for (String jar : values("--source_jars")) {
      unpackSources(jar, scratch.resolve("sources"));
    }
    List<String> command = new ArrayList<>(values("--javacopts"));
    command.addAll(List.of("-nowarn", "-Xlint:-options", "-d", classes.toString(), "-cp"));
    command.add(String.join(File.pathSeparator, values("--classpath")));
    command.addAll(values("--sources"));
    if (!values("--sources").isEmpty()
        && ToolProvider.getSystemJavaCompiler().run(null, null, null, command.toArray(String[]::new)) != 0) {
      System.exit(1);
    }
    pack(values("--output").get(0), classes);
    for (String jar : values("--native_header_output")) {
      pack(jar, nothing);
    }
    for (String option : List.of("--output_deps_proto", "--output_manifest_proto")) {
      for (String file : values(option)) {
        Files.write(Path.of(file), new byte[0]);
      }
    }
  }
}
