<?php

DB::table('wallets')->where('id', 1)->increment('balance', 50000);
