package com.acme.test;

import com.acme.core.Greeter;

public class GreeterTest {
  public static void main(String[] args) {
    System.exit(Greeter.greet(" you ").equals("Hello, you") ? 0 : 1);
  }
}
