<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE preferences SYSTEM "http://java.sun.com/dtd/preferences.dtd">
<preferences EXTERNAL_XML_VERSION="1.0"><root type="user"><map/>
<node name="net"><map/><node name="sf"><map/><node name="gogui"><map/><node name="gui"><map/>
  <node name="program">
    <map>
      <entry key="size" value="5"/>
    </map>
    <node name="0"><map>
      <entry key="label" value="Plyboard Go"/>
      <entry key="name" value="Plyboard Go"/>
      <entry key="version" value="0.1.0"/>
      <entry key="command" value="plyboard-go"/>
      <entry key="working-directory" value=""/>
    </map></node>
    <node name="1"><map>
      <entry key="label" value="Plyboard Othello"/>
      <entry key="name" value="Plyboard Othello"/>
      <entry key="version" value="0.1.0"/>
      <entry key="command" value="plyboard-othello"/>
      <entry key="working-directory" value=""/>
    </map></node>
    <node name="2"><map>
      <entry key="label" value="Plyboard Connect 4"/>
      <entry key="name" value="Plyboard Connect 4"/>
      <entry key="version" value="0.1.0"/>
      <entry key="command" value="plyboard-connect4"/>
      <entry key="working-directory" value=""/>
    </map></node>
    <node name="3"><map>
      <entry key="label" value="Plyboard Dots-and-Boxes"/>
      <entry key="name" value="Plyboard Dots-and-Boxes"/>
      <entry key="version" value="0.1.0"/>
      <entry key="command" value="plyboard-dots"/>
      <entry key="working-directory" value=""/>
    </map></node>
    <node name="4"><map>
      <entry key="label" value="Plyboard Tic-tac-toe"/>
      <entry key="name" value="Plyboard Tic-tac-toe"/>
      <entry key="version" value="0.1.0"/>
      <entry key="command" value="plyboard-tictactoe"/>
      <entry key="working-directory" value=""/>
    </map></node>
  </node>
</node></node></node></node>
</root></preferences>
