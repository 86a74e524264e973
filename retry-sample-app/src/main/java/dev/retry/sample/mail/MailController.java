package dev.retry.sample.mail;

import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Lets you break the mail server with curl. */
@RestController
class MailController {

  private final FlakyMail mail;

  MailController(FlakyMail mail) {
    this.mail = mail;
  }

  @PostMapping("/mail")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void set(@RequestParam FlakyMail.State state) {
    mail.set(state);
  }

  @GetMapping("/mail")
  List<String> delivered() {
    return mail.delivered();
  }
}
