package com.acme.log;

public class Log {
  public static void say(String text) {
    System.err.println(text);
  }
}
