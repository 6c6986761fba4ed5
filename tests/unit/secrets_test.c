#include "bzwhy/base/secrets.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "support/support.h"

// In a form, § stands for the secret, and | separates the arguments of a command.
static const char MARK[] = "§";
static const char RANDOM[] = "Zq7invented4Xw9made2Up5Kd";

// Found by what is around them, whatever they look like.
static const char *const NAMED[] = {
    "X-Api-Key:§",
    "Authorization:Basic §",
    "Authorization: Bearer §",
    "curl -H 'Authorization: token §' x",
    "curl -H \"PRIVATE-TOKEN: §\" x",
    "curl -H Proxy-Authorization:§ x",
    "Cookie: §",
    "send Bearer § now",
    "--remote_header=x-api-key=§",
    "--remote_header=Authorization=Bearer §",
    "build --bes_header=Authorization=Basic § //a",
    "curl -u ci:§ x",
    "curl -sS --user 'ci:§' x",
    "curl --user=ci:§ x",
    "curl -u §: x",
    "curl -U ci:§ x",
    "curl --oauth2-bearer § x",
    "http -a ci:§ x",
    "wget --http-password=§ x",
    "{\"password\":\"§\"}",
    "{\"user\": \"ci\", \"clientSecret\": \"§\", \"a\": 1}",
    "echo \"{\\\"password\\\":\\\"§\\\"}\" >x",
    "{\\\\\\\"token\\\\\\\": \\\\\\\"§\\\\\\\"}",
    "{'api_key': '§'}",
    "{\"auths\":{\"r\":{\"auth\":\"§\"}}}",
    "[:password => '§']",
    "os.environ[\"API_TOKEN\"] = \"§\"",
    "password = §",
    "aws_secret_access_key = §\nregion = eu",
    "apiKey := \"§\"",
    "TOKEN ?= §",
    "db:\n  password: §\n  port: 1",
    "<password>§</password>",
    "#define API_KEY \"§\"",
    "tool -password § -v",
    "run --token § --fast",
    "run --token \\\n  § --fast",
    "keytool -storepass § -list",
    "jarsigner -keypass '§' a.jar",
    "apksigner sign --ks-pass pass:§ a.apk",
    "openssl rsa -passin pass:§ -in a",
    "openssl enc -aes256 -k § -in a",
    "gpg --batch --passphrase § a",
    "docker login -u ci -p § registry",
    "helm registry login r -p §",
    "echo § | docker login --password-stdin",
    "sshpass -p § ssh -p 22 host",
    "mysql -uroot -p§ db",
    "7z x -p§ a.7z",
    "unzip -P § a.zip",
    "redis-cli -a § ping",
    "ldapsearch -w § -b x",
    "sqlcmd -U sa -P §",
    "twine upload -u ci -p § a.whl",
    "ssh-keygen -N '§' -f k",
    "signtool sign /p § a.exe",
    "aws configure set aws_secret_access_key §",
    "npm config set //registry/:_authToken §",
    "//registry.invalid/:_authToken=§",
    "machine h login ci password §",
    "CREATE USER ci IDENTIFIED BY '§';",
    "ALTER ROLE ci PASSWORD '§';",
    "-DKEY=§",
    "-DAPI_KEY=\"§\"",
    "gcc -DAPI_KEY=\\\"§\\\" a.c",
    "gcc -DAPI_KEY='\"§\"' a.c",
    "-Djavax.net.ssl.keyStorePassword=§",
    "/p:Password=§",
    "-X main.apiKey=§ -s",
    "Pwd=§",
    "Server=db;Uid=ci;Pwd=§;Port=1",
    "DSN2;UID=ci;PWD=§;",
    "AccountName=a;AccountKey=§;EndpointSuffix=b",
    "SSHPASS=§",
    "cd a; PGPASSWORD=§ psql",
    "export A_TOKEN=§; make",
    "a=${API_TOKEN:-§} b",
    "root:§@tcp(db:3306)/app",
    "--db=root:§@unix(/run/db)/app",
    "https://me:§@host/x",
    "redis://:§@host:6379",
    "git clone https://x-access-token:§@github.com/a/b",
    "echo \"password=§\" >x",
    "docker run -e DB_PASSWORD=§ image",
    "kubectl create secret generic db --from-literal=password=§ -n a",
    "curl -d 'client_secret=§&a=b' x",
    "password= \"§\"",
    "export TOKEN=\"§\"",
    "curl -uci:§ x",
    "jdbc:postgresql://db/app?user=ci&password=§&ssl=true",
    "https://host/x?token=§&page=2",
    "https://a.blob.core.windows.net/b?sv=1&sig=§",
    "https://b.s3.amazonaws.com/k?X-Amz-Signature=§",
    "curl https://hooks.slack.com/services/§ -d x",
    "https://discord.com/api/webhooks/§",
    "https://a.webhook.office.com/webhookb2/§",
    "https://api.telegram.org/bot§",
};

static const char *const COMMANDS[] = {
    "tool|--password|§|-v",        "/usr/bin/curl|-u|ci:§|x",    "docker|login|-p|§",
    "keytool|-storepass|§|-list",  "env|mysql|-p§|db",           "sshpass|-p|§|ssh|-p|22",
    "curl|-H|X-Api-Key:§",         "openssl|rsa|-passin|pass:§", "signtool|sign|/p|§",
    "npm|config|set|_authToken|§",
};

// Found only because they look generated.
static const char *const SHAPED[] = {
    "https://§@github.com/a/b",
    "https://§:x-oauth-basic@github.com/a/b",
    "https://chat.invalid/hooks/§",
    "key = §",
};

static const char *const PREFIXES[] = {
    "ghp_",  "gho_",   "ghs_",     "github_pat_", "glpat-",    "glrt-",
    "xoxb-", "xapp-",  "sk_live_", "sk-",         "sk-ant-",   "whsec_",
    "AKIA",  "ASIA",   "AIza",     "ya29.",       "GOCSPX-",   "eyJ",
    "npm_",  "pypi-",  "hf_",      "SG.",         "dckr_pat_", "rubygems_",
    "hvs.",  "AKCp",   "dop_v1_",  "shpat_",      "sntrys_",   "squ_",
    "bkua_", "ATATT3", "dapi",     "PMAK-",       "glsa_",     "AGE-SECRET-KEY-1",
};

static const char *const INNOCENT[] = {
    "external/npm_typescript_compiler/x",
    "-DREGION=ASIA_PACIFIC_SOUTH_EAST_2",
    "sk-learn-compatible-estimators",
    "hf_transformers_integration",
    "bazel-out/k8-fastbuild-ST-4a519fd6d3e4/bin/auth/token.o",
    "-frandom-seed=bazel-out/k8-opt/bin/secret/key.o",
    "-ffile-prefix-map=/src/secret=sources",
    "sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
    "//auth:token",
    "//lib/secret:library",
    "@secrets//:library",
    "--target_label|//base/token:scanner",
    "com.google.auth:google-auth-library:1.23.0",
    "using Token::Identifier;",
    "token.cc:1234: warning",
    "-DUSE_AUTH=1",
    "-DWITH_PASSWORD=OFF",
    "-DKEY_SIZE=4096000",
    "-DMAX_TOKEN=4096",
    "-DTOKEN_TYPE=uint32_t",
    "-DKEYBOARD=dvorak",
    "-DMONKEY=capuchin",
    "-DBYPASS=checksums",
    "--tokenizer=wordpiece",
    "--max_tokens=100000",
    "--author=somebody",
    "--cache_key=linux-x86_64",
    "cache-silo-key=ubuntu22",
    "PUBLIC_KEY=MFkwEwYHKoZIzj0CAQ",
    "GPG_KEY_ID=0123456789ABCDEF",
    "GIT_ASKPASS=prompter",
    "SSH_AUTH_SOCK=agent.1234",
    "TOKEN_URL=https://login.invalid/oauth/token",
    "--auth_type=kerberos",
    "--auth=basic",
    "--credential_helper=tools/helper",
    "--password-file secrets/db",
    "--tls_client_key=certs/client.pem",
    "GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/account",
    "PWD=/proc/self/cwd",
    "cd a; PWD=/b/f/w make",
    "PWD=C:\\work",
    "OLDPWD=/work",
    "-fpass-plugin=polly.so",
    "--pass-pipeline=builtin.module(cse)",
    "-Wno-pass-failed a.cc",
    "gcc|-lsecret|main.o",
    "psql --no-password inventory",
    "docker login --password-stdin registry.invalid",
    "sort --key=2,2 -u a.txt",
    "--label key=value",
    "TOKEN=$API_TOKEN",
    "run --token \"${API_TOKEN}\"",
    "run --token $(cat a)",
    "set PASSWORD=%SECRET%",
    "password: {{ vault.db }}",
    "curl -u \"$USER:$PASSWORD\" x",
    "https://ci:${TOKEN}@host/x",
    "Authorization: Bearer $TOKEN",
    "openssl rsa -passin env:PHRASE",
    "cd a; TOKEN= make all",
    "run --password \"\" all",
    "{\"password\": null, \"token\": \"\", \"secret\": {\"a\": 1}}",
    "read -p \"Password: \" answer",
    "if [ $token = quit ]; then",
    "if (token == other)",
    "token = next(words)",
    "key = lambda x: x",
    "the Bearer of news",
    "mkdir -p out/a",
    "mkdir|-p|out/a",
    "gcc|-iquote|external/zip|-P|a.c",
    "cp -p a b",
    "ssh -p 2222 host",
    "mysql -p inventory",
    "docker login r; mkdir -p out",
    "docker run --name mongo -p 27017:27017 mongo",
    "docker run -u builder:staff image",
    "docker|run|-u|1000:1000|image",
    "python -u main.py",
    "unzip -p a.zip b",
    "ssh://git@host/x",
    "git@github.com:a/b.git",
    "https://registry.invalid:4873/@scope/package",
    "http://[::1]:8080/a@b",
    "https://proxy.invalid/mod/@v/v1.2.3.zip",
    "https://docs.invalid/webhooks/overview",
    "image:1.2@sha256:9f86d081884c7d65",
    "root@tcp(db:3306)/app",
    "-----BEGIN CERTIFICATE-----",
    "-----BEGIN PUBLIC KEY-----",
};

static const char *fill(const char *form, const char *secret, Arena *arena) {
    const char *at = strstr(form, MARK);
    assert_non_null(at);
    return arena_printf(arena, "%.*s%s%s", (int)(at - form), form, secret, at + strlen(MARK));
}

static const char *mask_command(Secrets *secrets, const char *line, Arena *arena) {
    SecretCommand command = {0};
    Text out = {0};
    bool is_script = strstr(line, " | ");
    for (Str rest = str(line); rest.size;) {
        secrets_mask_argument(secrets, &command, str_cut(&rest, is_script ? '\0' : '|'), &out);
        if (rest.size)
            text_add_char(&out, '|');
    }
    return text_finish(&out, arena);
}

static const SecretKey KEY = {{1, 2, 3}};

// Directly, a second time, and by way of a seal.
static void assert_becomes(const char *line, const char *expected) {
    Arena arena = {0};
    Secrets report, store, later;
    secrets_init(&report);
    secrets_init_sealing(&store, &KEY);
    secrets_init_keyed(&later, &KEY);
    assert_string_equal(mask_command(&report, line, &arena), expected);
    assert_string_equal(mask_command(&report, expected, &arena), expected);
    const char *sealed = mask_command(&store, line, &arena);
    assert_string_equal(mask_command(&store, sealed, &arena), sealed);
    assert_string_equal(mask_command(&later, sealed, &arena), expected);
    secrets_close(&report);
    secrets_close(&store);
    secrets_close(&later);
    arena_close(&arena);
}

static void assert_hides(const char *form, const char *secret) {
    Arena arena = {0};
    assert_becomes(fill(form, secret, &arena), fill(form, "<secret 1>", &arena));
    arena_close(&arena);
}

static void assert_masks(Secrets *secrets, const char *name, const char *value,
                         const char *expected) {
    Text out = {0};
    bool masked = secrets_mask(secrets, str(name), str(value), &out);
    assert_string_equal(text_str(&out).data, expected);
    assert_int_equal(masked, strcmp(value, expected) != 0);
    text_close(&out);
}

TEST(names_are_judged_by_their_parts) {
    const char *secret[] = {"DEPLOY_TOKEN", "x-api-key",  "authToken",     "PGPASSWORD",
                            "MYSQL_PWD",    "--password", "Authorization", "AWS_SECRET_ACCESS_KEY",
                            "SSHPASS",      "SECRET_ID",  "WEBHOOK_URL",   "DB_PASS_PROD"};
    const char *plain[] = {"PWD", "PATH", "TOKENIZER", "KEYBOARD", "SSH_AUTH_SOCK", "TOKEN_FILE"};
    for (size_t i = 0; i < COUNT_OF(secret); i++)
        assert_true(secrets_is_name(str(secret[i])));
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        assert_false(secrets_is_name(str(plain[i])));
}

TEST(a_secret_is_found_by_what_is_around_it) {
    const char *secrets[] = {RANDOM, "swordfish", "p4ss/w0rd+x==", "S3cr3t!#-_."};
    for (size_t s = 0; s < COUNT_OF(secrets); s++) {
        for (size_t i = 0; i < COUNT_OF(NAMED); i++)
            assert_hides(NAMED[i], secrets[s]);
        for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
            assert_hides(COMMANDS[i], secrets[s]);
    }
}

TEST(a_secret_is_found_by_its_shape) {
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(SHAPED); i++)
        assert_hides(SHAPED[i], RANDOM);
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        assert_hides("echo § >x", arena_printf(&arena, "%s%s", PREFIXES[i], RANDOM));
    assert_hides("echo '§' >x",
                 "-----BEGIN EC PRIVATE KEY-----\nYQ==\n-----END EC PRIVATE KEY-----");
    assert_becomes("-----BEGIN PRIVATE KEY-----|YQ==|-----END PRIVATE KEY-----|a.o",
                   "<secret 1>|<secret 2>|<secret 3>|a.o");
    arena_close(&arena);
}

TEST(an_awkward_secret_is_hidden_whole) {
    assert_hides("--password=§", "two words");
    assert_hides("run --password '§' x", "two words; \"quoted\"");
    assert_hides("{\"password\":\"§\"}", "a\\\"b");
    assert_hides("https://me:§@host/x", "p@ss");
    assert_hides("run --password § x", "$ecretWord!");
    assert_hides("AWS_SECRET_ACCESS_KEY=§", "/Zq7invented/4Xw9made+2Up5Kd");
    char long_one[5000] = {0};
    memset(long_one, 'x', sizeof long_one - 1);
    assert_hides("run --token § x", long_one);
    assert_hides("a; TOKEN='§' x", long_one);
}

TEST(look_alikes_stay_readable) {
    for (size_t i = 0; i < COUNT_OF(INNOCENT); i++)
        assert_becomes(INNOCENT[i], INNOCENT[i]);
}

TEST(a_learned_value_is_masked_anywhere_and_stays_distinct) {
    Secrets secrets;
    secrets_init(&secrets);
    secrets_learn(&secrets, str("TOKEN"), str("first-value"));
    secrets_learn(&secrets, str("TOKEN"), str("other-value"));
    secrets_learn(&secrets, str("HOME"), str("/home/someone"));
    assert_masks(&secrets, "TOKEN", "other-value", "<secret 2>");
    assert_masks(&secrets, "", "other-value /home/someone first-value",
                 "<secret 2> /home/someone <secret 1>");
    assert_masks(&secrets, "", "Authorization: Bearer first-value",
                 "Authorization: Bearer <secret 1>");
    assert_masks(NULL, "TOKEN", "first-value", "first-value");
    secrets_close(&secrets);
}

static const char *seal(const SecretKey *key, const char *secret, Arena *arena) {
    Secrets secrets;
    Text out = {0};
    secrets_init_sealing(&secrets, key);
    secrets_mask(&secrets, str("TOKEN"), str(secret), &out);
    secrets_close(&secrets);
    return text_finish(&out, arena);
}

TEST(a_seal_depends_on_the_key_and_stands_for_its_secret) {
    Arena arena = {0};
    const char *sealed = seal(&KEY, "first value!", &arena);
    // Seals are stored, so this one may never change.
    assert_string_equal(sealed, "<secret:12:7d8d6627c2a90cabfebc>");
    assert_string_not_equal(sealed, seal(&KEY, "other value!", &arena));
    assert_string_not_equal(sealed, seal(&(SecretKey){{4}}, "first value!", &arena));

    Secrets secrets;
    secrets_init_keyed(&secrets, &KEY);
    assert_masks(&secrets, "", sealed, "<secret 1>");
    assert_masks(&secrets, "", "a first value! other value!", "a <secret 1> other value!");
    secrets_close(&secrets);
    arena_close(&arena);
}

// The scanner looks behind and ahead of each word, and the sanitizers check that it stays inside.
TEST(any_text_is_masked_or_left_as_it_is) {
    static const char *const pieces[] = {"token",
                                         "key",
                                         "-p",
                                         "-u",
                                         "login",
                                         "mysql",
                                         "Bearer",
                                         "echo",
                                         "tcp",
                                         "://",
                                         "@",
                                         ":",
                                         "=",
                                         " ",
                                         "\\",
                                         "\"",
                                         "'",
                                         "<",
                                         ">",
                                         "${",
                                         "}",
                                         "/",
                                         "(",
                                         "|",
                                         "\n",
                                         "x1",
                                         "/p",
                                         "--user",
                                         "<secret 1>",
                                         "<secret:",
                                         "-----BEGIN PRIVATE KEY",
                                         RANDOM};
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        Text text = {0}, out = {0};
        for (int i = 0; i <= round % 9; i++)
            text_add(&text, str(pieces[(seed = hash_pair(seed, i)) % COUNT_OF(pieces)]));
        char *exact = memcpy(memory_alloc(text.size, 1), text.data, text.size);
        Secrets secrets;
        secrets_init(&secrets);
        SecretCommand command = secrets_command_of(str(pieces[round % 6]));
        if (secrets_mask_argument(&secrets, &command, (Str){exact, text.size}, &out))
            assert_true(secrets_is_masked(text_str(&out)));
        else
            assert_string_equal(out.data, text.data);
        secrets_close(&secrets);
        free(exact);
        text_close(&text);
        text_close(&out);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_judged_by_their_parts),
        cmocka_unit_test(a_secret_is_found_by_what_is_around_it),
        cmocka_unit_test(a_secret_is_found_by_its_shape),
        cmocka_unit_test(an_awkward_secret_is_hidden_whole),
        cmocka_unit_test(look_alikes_stay_readable),
        cmocka_unit_test(a_learned_value_is_masked_anywhere_and_stays_distinct),
        cmocka_unit_test(a_seal_depends_on_the_key_and_stands_for_its_secret),
        cmocka_unit_test(any_text_is_masked_or_left_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
