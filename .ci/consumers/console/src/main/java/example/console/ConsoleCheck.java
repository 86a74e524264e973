package example.console;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.http.ResponseEntity;
import org.springframework.util.Assert;
import org.springframework.web.client.RestClient;

/**
 * Has neither Spring Security, Reactor nor the durable starter. It throws unless the console's
 * page, its script and the endpoint behind it are served.
 */
@SpringBootApplication
public class ConsoleCheck {

  public static void main(String[] args) {
    try (var context = SpringApplication.run(ConsoleCheck.class, args)) {
      String port = context.getEnvironment().getRequiredProperty("local.server.port");
      RestClient actuator = RestClient.create("http://127.0.0.1:" + port + "/actuator");

      ResponseEntity<String> page = expect(actuator, "/retryconsole", "./retryconsole/main.js");
      String policy = page.getHeaders().getFirst("Content-Security-Policy");
      Assert.state(policy != null && policy.contains("default-src 'none'"), "policy " + policy);
      expect(actuator, "/retryconsole/main.js", "import ");
      expect(actuator, "/retryconsole/setup", "\"path\":\"./retry\"");
      expect(actuator, "/retry", "\"instance\"");
    }
  }

  private static ResponseEntity<String> expect(RestClient actuator, String path, String part) {
    ResponseEntity<String> answer = actuator.get().uri(path).retrieve().toEntity(String.class);
    Assert.state(String.valueOf(answer.getBody()).contains(part), path + " gave " + answer);
    return answer;
  }
}
