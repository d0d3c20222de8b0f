# A Neo4j server of your own, in place of the one that tunegraph runs for each home.
#
#   export NEO4J_PASSWORD=...   # 8 characters or more, without a slash
#   docker compose up --detach --wait
#   export NEO4J_URI=bolt://127.0.0.1:7687

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to a password of your choice}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_server_memory_heap_max__size: ${TUNEGRAPH_HEAP:-1g}
      NEO4J_server_memory_pagecache_size: ${TUNEGRAPH_PAGE_CACHE:-512m}
      # Browser loads the guide and style at login, and may reach nothing else.
      NEO4J_browser_post__connect__cmd: >-
        config autoComplete: false;
        style http://localhost:7475/style.grass;
        guide http://localhost:7475/guide.html
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self';
        script-src 'self' 'unsafe-inline' 'unsafe-eval';
        style-src 'self' 'unsafe-inline';
        img-src 'self' data:;
        font-src 'self' data:;
        worker-src 'self' blob:;
        connect-src 'self' ws://localhost:7687 ws://127.0.0.1:7687 http://localhost:7475;
        frame-ancestors 'none'
    volumes:
      - data:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"]
      interval: 5s
      retries: 24

  # Neo4j serves Browser from inside a jar, so the guide and style need a server of their own.
  guide:
    image: nginx:1.28-alpine
    restart: unless-stopped
    ports:
      - 127.0.0.1:7475:80
    volumes:
      - ./docs/browser:/usr/share/nginx/html:ro
      - ./docs/browser/nginx.conf:/etc/nginx/conf.d/default.conf:ro

volumes:
  data:
